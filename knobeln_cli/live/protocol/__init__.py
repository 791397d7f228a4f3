"""The live protocol: messages in, effects out. It knows no socket, file or clock."""
