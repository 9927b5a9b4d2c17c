import pytest

import firth
from firth.store import _replica

TOKEN = "a-secret-of-some-length"


@pytest.mark.parametrize("over_http", [False, True])
def test_only_new_files_are_fetched(build, records, serve, cli, tmp_path, monkeypatch, over_http):
    source = build(records)
    path = tmp_path / "copy.firth"
    origin = serve(source.store.folder, token=TOKEN).url if over_http else source.store.folder
    if over_http:
        assert "FIRTH_TOKEN" in cli("replicate", origin, path).err
    monkeypatch.setenv("FIRTH_TOKEN", TOKEN)
    assert "fetched 1 file" in cli("replicate", origin, path).err
    copy = firth.Corpus.open(path)
    (first,) = path.glob("*.pack")
    stamp = first.stat().st_mtime_ns
    source.add(texts=["owl hoots"])
    assert not copy.search("owl")
    assert "fetched 1 file" in cli("replicate", origin, path).err
    assert (len(copy.search("owl")), first.stat().st_mtime_ns, copy.info()) == (1, stamp, source.info())
    assert "fetched 0 files" in cli("replicate", origin, path).err
    copy.check()


def test_a_damaged_source_leaves_the_copy_whole(build, tmp_path):
    source = build(["red fox"] * 50)
    path = tmp_path / "copy.firth"
    copy = firth.Corpus.replicate(source.store.folder, path)
    source.build_space("words", firth.Recipe(steps=[]))
    before = sorted(path.iterdir())
    (pack,) = source.store.folder.glob("space-*")
    pack.write_bytes(b"\xff" + pack.read_bytes()[1:])
    with pytest.raises(firth.StoreError, match="copy is unchanged"):
        firth.Corpus.replicate(source.store.folder, path)
    assert (sorted(path.iterdir()), copy.info().spaces) == (before, [])


def test_a_commit_during_the_fetch_is_followed(build, serve, tmp_path, monkeypatch):
    source = build(["red fox"])
    fetched = _replica._fetched
    changes = [["owl hoots"]]

    def interrupted(url, token):
        if changes and not url.endswith("replication"):
            firth.Corpus.build(source.store.folder, texts=changes.pop(), space=False, force=True)
        return fetched(url, token)

    monkeypatch.setattr(_replica, "_fetched", interrupted)
    assert firth.Corpus.replicate(serve(source.store.folder).url, tmp_path / "copy.firth").search("owl")


def test_no_other_store_is_overwritten(build, tmp_path):
    source = build(["red fox"])
    other = build(["old dog"])
    copy = firth.Corpus.replicate(source.store.folder, tmp_path / "copy.firth")
    with pytest.raises(firth.StoreError, match="copy of another store"):
        firth.Corpus.replicate(other.store.folder, copy.store.folder)
    copy.add(texts=["my own"])
    for store in (source, other, copy):
        with pytest.raises(firth.StoreError, match="would be lost"):
            firth.Corpus.replicate(source.store.folder, store.store.folder)
