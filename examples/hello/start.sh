echo "The web server would start here."
