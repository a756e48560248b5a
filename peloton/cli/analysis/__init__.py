"""The commands that race many times: batch, compare, sweep, attack and tour."""
