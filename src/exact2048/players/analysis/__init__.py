"""Looking back at moves that were played: grades and reviews."""
