"""The audit in the editor: what its panel, its layer and its menu items share."""
