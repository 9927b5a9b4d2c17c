"""Write-once array files under one manifest that is replaced atomically. Nothing here is public."""
