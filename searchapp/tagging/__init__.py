"""Documents to tags. Import the module you need: this package stays empty so that searching loads no model."""
