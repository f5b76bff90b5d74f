"""The formats of Dahua's HTTP CGI protocol."""
