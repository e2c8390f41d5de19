<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Fathom</ShortName>
  <Description>Search the code of {{ projects }}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">{{ logo }}</Image>
  <Url type="text/html" method="get" template="{{ search }}full={searchTerms}"/>
</OpenSearchDescription>
