"""Whether new tiles have the right chances, which no single move can show."""
