"""What is kept on disk: the derived index, and apart from it what people made."""
