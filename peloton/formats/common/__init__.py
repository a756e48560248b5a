"""What all readers share: bytes, zips, XML, CSV tables, checked documents, numbers and times."""
