"""The airlines as they are seen and heard: airports, planes, the map and the company page. Only a career loads it."""
