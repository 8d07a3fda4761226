//! What only the xvfb backend does.
