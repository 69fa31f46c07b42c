"""Running the service: the administration pages, health, metrics and logs."""
