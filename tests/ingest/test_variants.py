import pytest


def having(source, **expected):
    return {name: source.get(name) for name in expected} == expected


def test_rows_that_follow_a_handle(read):
    products = read(
        "Handle,Title,Vendor,Option1 Name,Option1 Value,Variant SKU,Variant Price,Variant Compare At Price,Image Src\n"
        "mug,Mug,Acme,Color,Red,M-1,5,9,a.jpg\n"
        "mug,,,,,,,,b.jpg\n"
        "cup,Cup,Acme,Title,Default Title,,4,,\n"
        "mug,,,,Blue,,6,,\n"
    ).by_id
    assert list(products) == ["M-1", "cup", "mug/Blue"]
    assert products["M-1"]["Image Src"] == ["a.jpg", "b.jpg"]
    assert products["cup"]["Title"] == "Cup"
    assert having(products["mug/Blue"], Title="Mug", Vendor="Acme", Color="Blue", variant_group="mug")
    assert not {"Variant SKU", "Variant Compare At Price"} & products["mug/Blue"].keys()


def test_a_pan_s_handle_makes_no_family(read):
    assert read("title,handle\nWok,steel\nSkillet,steel\n").column("variant_group") == [None, None]


@pytest.mark.parametrize("parent", ["tee", "id:1"])
def test_rows_that_name_their_parent(read, parent):
    products = read(
        "ID,SKU,Name,Brand,Sale price,Regular price,Parent\n"
        f"2,,Tee - Red,,,20,{parent}\n1,tee,Tee,Acme,5,10,\n3,cap,Cap,,,7,\n4,x,Orphan,,,7,gone\n"
    ).by_id
    assert having(products["2"], Brand="Acme", SKU=None, variant_group="tee", **{"Sale price": None})
    assert [source.get("variant_group") for source in products.values()] == ["tee", "tee", None, None]


def test_rows_that_their_parent_lists(read):
    result = read(
        "sku,store_view_code,name,additional_attributes,configurable_variations\n"
        'H-S,,Hoodie-S,"size=S,note=soft, warm",\n'
        "H-S,de,Kapuzenpulli,,\n"
        'H,,Hoodie,"material=Wool|Silk,name=Other","sku=H-S,size=S"\n'
    )
    assert [row.id for row in result.rows] == ["H-S", "H"]
    child = result.by_id["H-S"]
    assert having(child, name="Hoodie-S", size="S", note="soft, warm", material=["Wool", "Silk"], variant_group="H")
    assert "configurable_variations" not in child
    assert result.by_id["H"]["name"] == "Hoodie"


@pytest.mark.parametrize(
    ("name", "count", "id", "expected"),
    [
        (
            "woocommerce-sample_products",
            25,
            "76",
            {"Regular price": 20, "Color": "Red", "Categories": "Clothing > Tshirts"},
        ),
        ("shopify-jewelery", 23, "leather-anchor/Silver", {"Variant Price": 55, "Title": "Anchor Bracelet Mens"}),
        ("magento-products", 338, "MH01-XS-Black", {"price": 52, "color": "Black", "material": "Wool"}),
        ("retrotech-products", 1628, "761345750011", {"name": 'Antec - 3.125" Case Cooling Fan'}),
    ],
)
def test_real_exports(read, shared, name, count, id, expected):
    result = read(shared / "data" / "messy" / f"{name}.csv")
    assert (len(result.rows), result.refused, result.file.notes) == (count, {}, [])
    assert having(result.by_id[id], **expected)
