"""remote_seeds.py DATABASE FOLDER: writes each entry of a cache as a server would hold it, unsigned."""

import sqlite3
import sys
from pathlib import Path

SIGNATURE_SIZE = 32

with sqlite3.connect(f"file:{sys.argv[1]}?immutable=1", uri=True) as database:
    for row, entry in database.execute("SELECT id, bytes FROM entries"):
        Path(sys.argv[2], str(row)).write_bytes(entry + bytes(SIGNATURE_SIZE))
