"""The one training loop, for any batch of environments, and the folder that it keeps."""
