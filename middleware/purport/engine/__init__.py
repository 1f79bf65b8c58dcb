"""The cluster: its client, what it can do, the state stored in it, and a local one to run."""
