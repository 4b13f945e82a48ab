"""The model manifest, small fitted weights, and the scripts that fit them."""
