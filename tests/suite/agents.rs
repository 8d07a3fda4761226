//! The MCP server, the guide and ZMQ.
