"""Tables of claims: a score a row, with its board or top tile where there is one."""
