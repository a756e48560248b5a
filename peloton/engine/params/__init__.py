"""Every number that shapes a race, in one record of groups. `catalogue.py` lists them and sets them."""
