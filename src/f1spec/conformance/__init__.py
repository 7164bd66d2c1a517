"""Hold any implementation of precision, recall and F to the specification."""
