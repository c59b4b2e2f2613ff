"""How much memory it takes to read what a client has sent, found without reading it."""

# It is held as it came, as text, and as the strings that it has.
BYTES_A_CHARACTER = 4
# Each number, list and field becomes an object or two. A field may be part of a whole model.
BYTES_A_VALUE, BYTES_A_FIELD = 100, 150
# A table's cells are Python's strings before they are numbers.
BYTES_A_FILE_BYTE = 24


def weight_of_json(text: bytes) -> int:
    values = text.count(b",") + text.count(b"[") + text.count(b"{")
    fields = text.count(b":")
    return BYTES_A_CHARACTER * len(text) + BYTES_A_VALUE * values + BYTES_A_FIELD * fields


def weight_of_file(data: bytes) -> int:
    return BYTES_A_FILE_BYTE * len(data)
