"""Files to pixels and metadata. Import the module you need: this one stays light so that commands start fast."""
