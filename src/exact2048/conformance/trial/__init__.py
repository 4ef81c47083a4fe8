"""One run of the game under test: what it is asked, what it shows, and what that proves about each rule."""
