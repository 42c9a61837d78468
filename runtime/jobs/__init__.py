"""Jobs in the store: submitting, claiming and running them, and all that can be asked of one."""
