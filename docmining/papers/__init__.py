"""What a document's opening says of it: its heading, and the record of an official paper."""
