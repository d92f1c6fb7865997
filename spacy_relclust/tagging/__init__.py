"""The CRF that tells related pairs from unrelated ones."""
