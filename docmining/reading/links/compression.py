"""Gzip and deflate, expanded within a limit."""

import zlib

GZIP_SIGNATURE = b"\x1f\x8b"
_STEP = 1 << 12  # bytes given to zlib at a time; damage costs what the last step would have given
_WITH_HEADER = zlib.MAX_WBITS | 32  # either gzip's or zlib's


def inflate(data: bytes, limit: int) -> tuple[bytes, bool]:
    """The expanded bytes, of which there are at most one more than `limit`, and whether they are all."""
    has_header = data.startswith(GZIP_SIGNATURE) or (
        int.from_bytes(data[:2]) % 31 == 0 and data[:1] in b"\x08\x18(8HXhx"
    )
    inflater = zlib.decompressobj(_WITH_HEADER if has_header else -zlib.MAX_WBITS)
    expanded, at = bytearray(), 0
    while at < len(data) and len(expanded) <= limit:
        if inflater.eof:
            if not data.startswith(GZIP_SIGNATURE, at):
                break
            inflater = zlib.decompressobj(_WITH_HEADER)  # a gzip file may have several members
        step = data[at : at + _STEP]
        try:
            expanded += inflater.decompress(step, limit + 1 - len(expanded))
        except zlib.error:
            break
        at += len(step) - len(inflater.unused_data)
    return bytes(expanded), inflater.eof or not data
