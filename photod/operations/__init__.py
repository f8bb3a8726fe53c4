"""The operations of `Library` that change none of the user's files: one module for each, or for a few that go together.

Each takes the catalog and the config, owns its transaction, its journal entry and its catch-up, and prints nothing.
"""
