import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import firth
from firth.store import _pack


@pytest.fixture
def copy(store, tmp_path):
    return shutil.copytree(store, tmp_path / "copy.firth")


def use_everything(path):
    corpus = firth.Corpus.open(path)
    return corpus.concordance("violin"), corpus.space().explain("cat", "dog"), corpus.collocations("car")


@given(st.lists(st.integers(0, 700), max_size=5), st.data())
def test_a_pack_gives_back_its_arrays_and_notices_any_changed_byte(tmp_path_factory, sizes, data):
    arrays = {str(n): np.arange(size * 3, dtype=np.int16).reshape(size, 3) for n, size in enumerate(sizes)}
    path = tmp_path_factory.mktemp("pack") / "a.pack"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_pack, "BLOCK", 256)
        seal = _pack.write_pack(path, arrays, {"name": "Łódź"})
        pack = _pack.Pack(path, seal)
        assert pack.details == {"name": "Łódź"}
        assert all(np.array_equal(pack.arrays[name][:], array) for name, array in arrays.items())

        content = bytearray(path.read_bytes())
        content[data.draw(st.integers(0, len(content) - 1))] ^= 1
        altered = path.with_name("b.pack")
        altered.write_bytes(content)
        with pytest.raises(firth.StoreError, match="altered"):
            _pack.Pack(altered, seal).check()


@pytest.mark.parametrize("index", [500, -500, slice(490, 510), np.array([0, 500]), [500], slice(None)])
def test_every_way_of_reading_checks_what_it_reads(tmp_path, monkeypatch, index):
    monkeypatch.setattr(_pack, "BLOCK", 256)
    path = tmp_path / "a.pack"
    seal = _pack.write_pack(path, {"a": np.arange(1000)}, {})
    with path.open("r+b") as file:
        file.seek(500 * 8)
        file.write(b"!")
    array = _pack.Pack(path, seal).arrays["a"]
    assert array[3] == 3
    with pytest.raises(firth.StoreError, match="altered"):
        array[index]


@pytest.mark.parametrize("pattern", ["segment-*", "space-*", "firth.json"])
@pytest.mark.parametrize("harm", ["truncate", "empty", "alter", "delete"])
def test_damage_gives_a_message(copy, pattern, harm):
    (file,) = copy.glob(pattern)
    content = file.read_bytes()
    middle = len(content) // 2
    if harm == "delete":
        file.unlink()
    else:
        changed = content[:middle] + b"\xff" * 8 + content[middle + 8 :]
        file.write_bytes({"truncate": content[:middle], "empty": b"", "alter": changed}[harm])
    with pytest.raises(firth.StoreError, match=r"damaged|not a firth store"):
        use_everything(copy)
    with pytest.raises(firth.StoreError):
        firth.Corpus.open(copy).check()
    assert firth.Corpus.build(copy, texts="mended at last", force=True).info().tokens == 3


def test_an_edited_manifest_is_noticed(copy):
    manifest = copy / "firth.json"
    manifest.write_text(manifest.read_text().replace('"en"', '"tr"'))
    with pytest.raises(firth.StoreError, match="altered"):
        firth.Corpus.open(copy)


def test_line_ends_changed_in_transit_do_no_harm(copy, store):
    manifest = copy / "firth.json"
    manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
    assert use_everything(copy) == use_everything(store)


def test_check_looks_at_structure_as_well_as_checksums(build, monkeypatch):
    from firth.corpus import _batch

    invert = _batch.invert
    monkeypatch.setattr(_batch, "invert", lambda ids, distinct: invert(ids[::-1].copy(), distinct))
    with pytest.raises(firth.StoreError, match="postings agree with tokens"):
        build(["red fox jumps"]).check()


def test_a_newer_format_is_refused_by_name(copy):
    (copy / "firth.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(firth.StoreError, match=r"format 99.*Upgrade"):
        firth.Corpus.open(copy)
