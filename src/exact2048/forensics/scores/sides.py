from exact2048.forensics.scores.comparison import Side as Side
