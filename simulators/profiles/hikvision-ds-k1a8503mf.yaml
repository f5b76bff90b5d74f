format: 1
kind: hikvision
model: DS-K1A8503MF V1.4.0
switches: {page_cap: 10, search_id_max: 20}
