"""What an agent believes, and whether it is right."""
