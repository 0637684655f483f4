"""From images to sprites: slice, scale, trim, share."""
