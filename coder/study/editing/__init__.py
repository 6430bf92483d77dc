"""Changes to a study that reach several of its settings, or that must not overwrite what someone else has saved."""
