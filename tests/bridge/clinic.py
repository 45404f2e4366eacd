"""A small ontology with one of everything that a node can be bound to."""

from tests.turtle import ontology


def datatype(name, shape, a, b):
    inside = f'<Datatype type="{shape}" a="{a}" b="{b}"/>'
    label = f'<fuzzyOwl2 fuzzyType="datatype">{inside}</fuzzyOwl2>'
    return f":{name} a rdfs:Datatype ; :fuzzyLabel '{label}' ."


def some(name, prop, filler):
    restriction = f"[ owl:onProperty :{prop} ; owl:someValuesFrom :{filler} ]"
    return f":{name} rdfs:subClassOf :Patient ; owl:equivalentClass {restriction} ."


SCHEMA = f"""
:Ill rdfs:subClassOf :Patient ; owl:disjointWith :Healthy . :Healthy rdfs:subClassOf :Patient .
:FluPatient rdfs:subClassOf :Ill . :Tall rdfs:subClassOf :Patient .
:hasAge a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:domain :Patient ; :unit "years" .
:weight a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:domain :Patient .
:smokes a owl:DatatypeProperty ; rdfs:domain :Patient ; rdfs:range xsd:boolean .
:sex a owl:DatatypeProperty ; rdfs:domain :Patient ; rdfs:range [ owl:oneOf ( "f" "m" ) ] .
:record a owl:DatatypeProperty ; rdfs:domain :Patient .
:hasTest a owl:ObjectProperty ; rdfs:domain :Patient ; rdfs:range :Test .
:glucose a owl:DatatypeProperty ; rdfs:domain :Test .
:hasSymptom a owl:ObjectProperty ; rdfs:domain :Patient ; rdfs:range :Symptom .
:bloodGroup a owl:ObjectProperty, owl:FunctionalProperty ;
    rdfs:domain :Patient ; rdfs:range :Group .
:Group owl:equivalentClass [ owl:oneOf ( :groupA :groupB :groupO ) ] .
:groupA a :Group . :groupB a :Group . :groupO a :Group .
:causes a owl:ObjectProperty .
:FluPatient rdfs:subClassOf [ owl:onProperty :causes ; owl:hasValue :fever ] .
{datatype("YoungAge", "leftshoulder", 40, 80)} {datatype("OldAge", "rightshoulder", 40, 80)}
{datatype("HighWeight", "rightshoulder", 80, 100)}
{some("Elderly", "hasAge", "OldAge")} {some("Heavy", "weight", "HighWeight")}
:AtRisk rdfs:subClassOf :Patient ; owl:equivalentClass [ owl:unionOf ( :Elderly :Heavy ) ] .
"""
PEOPLE = """
:ann a :FluPatient ; :hasAge 70 ; :weight 85 ; :smokes true ; :sex "f" ; :record "r1" ;
    :bloodGroup :groupA ; :hasSymptom :fever, :cough ; :hasTest [ :glucose 4.5 ] .
:bob a :Healthy ; :hasAge 50 ; :smokes "0"^^xsd:boolean ; :sex "M" ; :record "r2" ;
    :hasSymptom :cough ; :hasTest [ :glucose 5.5 ], [ :glucose 12.0 ] .
:cat a :Elderly, :Tall ; :sex "x" ; :record "r3" ; :bloodGroup :groupO .
:dan a :Patient ; :record "r4" ; :hasSymptom :fever ; :hasTest [ :glucose 8.5 ] .
[] a owl:Axiom ; owl:annotatedSource :cat ; owl:annotatedProperty rdf:type ;
    owl:annotatedTarget :Tall ;
    :fuzzyLabel '<fuzzyOwl2 fuzzyType="axiom"><Degree value="0.7"/></fuzzyOwl2>' .
"""
CLINIC = ontology(SCHEMA + PEOPLE)


def patients(more="", denied=0):
    """200 patients, of whom 30 of 60 smokers and 14 others are ill. The last are said to be not."""
    text = ":Patient a owl:Class . :Smoker a owl:Class . :Ill a owl:Class ."
    for i in range(200):
        kinds = ", :Smoker" * (i < 60) + ", :Ill" * (i < 30 or 60 <= i < 74)
        text += f":p{i} a :Patient{kinds}{', [ owl:complementOf :Ill ]' * (i >= 200 - denied)} ."
    return ontology(text + more)
