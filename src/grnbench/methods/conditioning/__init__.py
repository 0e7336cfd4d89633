"""Methods that judge a pair in the light of other genes."""
