"""What the text formats share: they differ only in their headers."""

from collections.abc import Sequence

from mldatagen.formats.parts import Part
from mldatagen.formats.rows_text import LABEL_BYTES, MAX_FEATURE_BYTES, RowsText
from mldatagen.formats.zip_writer import Piece, ZipWriter, deflate
from mldatagen.synthesis.blueprint import Block


def write_rows(archive: ZipWriter, part: Part, suffix: str, headers: Sequence[str]) -> None:
    parameters = part.parameters
    row_bytes = MAX_FEATURE_BYTES * parameters.n_features + LABEL_BYTES * parameters.n_labels
    members = []
    for stem, header in zip(part.stems, map(str.encode, headers), strict=True):
        members.append(archive.open(stem + suffix, len(header) + row_bytes * part.n_rows))
        members[-1].write(deflate(header))

    def encode(block: Block) -> list[Piece]:
        text = RowsText(block.features, parameters.n_labels)
        return [deflate(text.with_labels(labels)) for labels in block.labels.values()]

    with part.encoded(encode) as blocks:
        for pieces in blocks:
            for member, piece in zip(members, pieces, strict=True):
                member.write(piece)
