"""From the IR to the DAG that the selector reads."""
