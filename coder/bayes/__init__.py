"""The statistics. Nothing here touches a file or imports the rest of the package."""
