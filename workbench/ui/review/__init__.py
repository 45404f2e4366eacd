"""The one review step, which every page of proposals uses."""
