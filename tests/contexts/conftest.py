import pytest

import firth


@pytest.fixture
def parsed(tmp_path):
    """A store of sentences written as `word/HEAD/label` or `word/HEAD/label/TAG`, heads counted from 1."""
    made = []

    def parsed(*sentences):
        lines = []
        for sentence in sentences:
            for number, token in enumerate(sentence.split(), 1):
                word, head, label, tag = [*token.split("/"), "_"][:4]
                lines.append(
                    f"{number}\t{word}\t{word}\t{'PUNCT' if label == 'punct' else '_'}\t{tag}\t_\t{head}\t{label}\t_\t_"
                )
            lines.append("")
        made.append(path := tmp_path / f"parsed{len(made)}.conllu")
        path.write_text("\n".join(lines) + "\n")
        return firth.Corpus.build(path.with_suffix(".firth"), path, space=False, terms=firth.Terms(min_count=1))

    return parsed


@pytest.fixture(scope="session")
def cells():
    """Counts as {row: {column: count}}."""

    def cells(counts):
        columns = counts.columns
        rows = zip(counts.rows, counts.matrix.toarray().tolist(), strict=True)
        return {row: {column: n for column, n in zip(columns, values, strict=True) if n} for row, values in rows}

    return cells
