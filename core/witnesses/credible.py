"""The domains whose pages count as sources, unless a team lists its own. Each includes its subdomains."""

_OFFICIAL = """
    un.org who.int worldbank.org imf.org oecd.org wto.org europa.eu usa.gov census.gov bls.gov bea.gov cdc.gov nih.gov
    fda.gov nasa.gov noaa.gov nist.gov sec.gov irs.gov congress.gov federalreserve.gov cisa.gov www.gov.uk ons.gov.uk
    legislation.gov.uk canada.ca abs.gov.au ipcc.ch iea.org
"""
_STANDARDS_AND_RESEARCH = """
    ietf.org rfc-editor.org w3.org whatwg.org iso.org unicode.org iana.org ieee.org acm.org cve.org owasp.org nature.com
    science.org thelancet.com nejm.org bmj.com
"""
_REFERENCE = "wikipedia.org britannica.com ourworldindata.org pewresearch.org merriam-webster.com endoflife.date"
_OUTLETS = """
    reuters.com apnews.com bbc.com bbc.co.uk npr.org pbs.org theguardian.com nytimes.com washingtonpost.com wsj.com
    ft.com economist.com bloomberg.com dw.com lemonde.fr elpais.com nhk.or.jp arstechnica.com lwn.net
"""
_FACT_CHECKERS = "factcheck.org politifact.com snopes.com fullfact.org factcheck.afp.com"
_VENDORS = """
    python.org nodejs.org go.dev rust-lang.org openjdk.org php.net ruby-lang.org typescriptlang.org react.dev
    developer.mozilla.org kernel.org debian.org ubuntu.com redhat.com apache.org postgresql.org sqlite.org mysql.com
    redis.io mongodb.com kubernetes.io docs.docker.com git-scm.com docs.github.com docs.gitlab.com aws.amazon.com
    cloud.google.com developer.android.com learn.microsoft.com developer.apple.com docs.oracle.com
    developers.cloudflare.com developer.hashicorp.com docs.stripe.com docs.slack.dev anthropic.com claude.com openai.com
"""

CREDIBLE_DOMAINS = tuple(
    " ".join((_OFFICIAL, _STANDARDS_AND_RESEARCH, _REFERENCE, _OUTLETS, _FACT_CHECKERS, _VENDORS)).split()
)
