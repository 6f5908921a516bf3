"""The desk: a web app in which an analyst follows an event, overrules the machine and sends the brief."""
