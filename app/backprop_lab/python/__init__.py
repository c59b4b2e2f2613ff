"""What `import backprop_lab` offers: the REST API's calls, with arrays in and out."""
