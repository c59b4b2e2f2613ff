"""What each client holds of the server: memory, processor time and places. Start at ledger.py."""
