"""Every way in which a game changes a battle. Each checks all its arguments before it acts."""
