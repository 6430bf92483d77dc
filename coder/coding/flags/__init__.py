"""Which sentences state an expectation or report a test."""
