package catalog

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Card is the short form of an asset that the caller may read.
type Card struct {
	ID            UUID        `json:"id"`
	Restricted    bool        `json:"restricted" const:"false" description:"False: the caller may read this asset."` // always false; it tells a Card from a [Withheld]
	Title         Text        `json:"title" maxLength:"500"`
	AssetType     Count       `json:"asset_type" description:"The studio's own number for the kind of asset."` // the studio's own number for the kind of asset
	Status        Status      `json:"status"`
	Sensitivity   Sensitivity `json:"sensitivity"`
	State         Code        `json:"state,omitzero" description:"Its step in the studio's workflow, such as pending_review."` // its step in the studio's workflow
	Tags          []Tag       `json:"tags" maxItems:"100"`
	FileExtension string      `json:"file_extension,omitzero" minLength:"1" maxLength:"32"`
	CreatedAt     Time        `json:"created_at"`
	Origin        *Origin     `json:"origin,omitzero" description:"Present only if the asset lives on another server."` // nil for a local asset
}

// An Asset is the full record of an asset that the caller may read.
type Asset struct {
	Card
	Description      Text            `json:"description" maxLength:"10000"`
	OwnerUserRef     Ref             `json:"owner_user_ref,omitzero"` // with an Origin, a number on that other server
	TeamID           UUID            `json:"team_id,omitzero"`
	ProcessingStatus Processing      `json:"processing_status"`
	Mature           bool            `json:"mature" description:"Whether it is marked as adult content."` // marked as adult content
	FileHash         contracts.Hash  `json:"file_hash,omitzero"`
	FileSizeBytes    *Count          `json:"file_size_bytes,omitzero"`
	PixelWidth       Ref             `json:"pixel_width,omitzero"`
	PixelHeight      Ref             `json:"pixel_height,omitzero"`
	UpdatedAt        Time            `json:"updated_at"`
	TagDetails       []TagDetail     `json:"tag_details" maxItems:"100"`
	Fields           []Field         `json:"fields" maxItems:"200" description:"The studio's custom fields that the caller may read."` // the studio's custom fields
	Metadata         json.RawMessage `json:"metadata,omitzero" type:"object"`                                                          // any JSON object of up to [MaxMetadata] bytes
}

// Conditions implements [schema.Conditional].
func (Asset) Conditions() []schema.Condition {
	width, height := schema.Has("/pixel_width"), schema.Has("/pixel_height")
	return []schema.Condition{schema.If(width).Then(height), schema.If(height).Then(width)}
}

// Rules implements [schema.Ruler].
func (a *Asset) Rules(f *schema.Faults) { checkMetadata(a.Metadata, f) }

// MaxMetadata is the most bytes that a record's metadata has as compact JSON.
const MaxMetadata = 32 << 10

func oversize(metadata json.RawMessage) bool {
	var compact bytes.Buffer
	return len(metadata) > MaxMetadata && json.Compact(&compact, metadata) == nil && compact.Len() > MaxMetadata
}

func checkMetadata(metadata json.RawMessage, f *schema.Faults) {
	if oversize(metadata) {
		f.Add("/metadata", schema.CodeSize, fmt.Sprintf("must be at most %d bytes as compact JSON", MaxMetadata))
	}
}

// Withheld stands for an asset that the caller may know of but not read.
type Withheld struct {
	ID               UUID `json:"id"`
	Restricted       bool `json:"restricted" const:"true" description:"True: the asset exists, but the caller may not read it."` // always true
	OwnerDisplayName Text `json:"owner_display_name,omitzero" minLength:"1" maxLength:"200" description:"Whom the user can ask for access."`
}

// An AssetView is an asset or the stub that stands for it. One field is set.
type AssetView struct {
	schema.Union `discriminator:"restricted"`
	Asset        *Asset
	Withheld     *Withheld
}

// MarshalJSON writes the alternative that is set.
func (v AssetView) MarshalJSON() ([]byte, error) { return schema.Marshal(v) }

// UnmarshalJSON reads the alternative that the key restricted names.
func (v *AssetView) UnmarshalJSON(data []byte) error { return schema.UnmarshalUnion(data, v) }

// A Member is an asset in a collection, or its stub. One field is set.
type Member struct {
	schema.Union `discriminator:"restricted"`
	Card         *Card
	Withheld     *Withheld
}

// MarshalJSON writes the alternative that is set.
func (m Member) MarshalJSON() ([]byte, error) { return schema.Marshal(m) }

// UnmarshalJSON reads the alternative that the key restricted names.
func (m *Member) UnmarshalJSON(data []byte) error { return schema.UnmarshalUnion(data, m) }

// A TagDetail says where a tag came from.
type TagDetail struct {
	Value      Tag       `json:"value"`
	Source     TagSource `json:"source"`
	Confidence *float64  `json:"confidence,omitzero" minimum:"0" maximum:"1"` // only for [SourceAI]
}

// Conditions implements [schema.Conditional].
func (TagDetail) Conditions() []schema.Condition {
	return []schema.Condition{schema.If(schema.Has("/confidence")).Then(schema.Is("/source", SourceAI))}
}

// A Field is the value of a custom field. It has the one value key of its type.
type Field struct {
	Code    Code          `json:"field_code"` // the field's name for programs
	Label   Text          `json:"field_label,omitzero" minLength:"1" maxLength:"200"`
	Type    FieldType     `json:"type"`
	Text    *Text         `json:"value_text,omitzero" maxLength:"10000"`
	Number  *float64      `json:"value_num,omitzero" description:"For a boolean, 0 or 1."` // for a boolean, 0 or 1
	Date    Time          `json:"value_date,omitzero"`
	Options []FieldOption `json:"value_options,omitzero" maxItems:"100"`
	Ref     UUID          `json:"value_ref,omitzero" description:"The id of another asset."` // the id of another asset
}

// Conditions implements [schema.Conditional].
func (Field) Conditions() []schema.Condition {
	key := func(path string, types ...FieldType) schema.Condition {
		return schema.If(schema.Is("/type", types...)).Then(schema.Has(path)).Else(schema.Not(schema.Has(path)))
	}
	return []schema.Condition{
		key("/value_text", FieldText, FieldLongText, FieldRichText, FieldSelect, FieldTree),
		key("/value_num", FieldNumber, FieldBoolean),
		key("/value_date", FieldDate, FieldDateTime),
		key("/value_options", FieldMultiSelect),
		key("/value_ref", FieldReference),
		schema.If(schema.Is("/type", FieldBoolean)).Then(schema.Is("/value_num", 0.0, 1.0)),
	}
}

// An Origin names the server that a federated record came from.
type Origin struct {
	PeerID      UUID     `json:"peer_id"`
	DisplayName Text     `json:"display_name" minLength:"1" maxLength:"200"`
	InstanceURL string   `json:"instance_url,omitzero" minLength:"1" maxLength:"512"`
	ActorURI    ActorURI `json:"actor_uri,omitzero"` // the record's owner on that server
}

// A Collection is a curated set of assets.
type Collection struct {
	ID           UUID        `json:"id"`
	Name         Text        `json:"name" minLength:"1" maxLength:"200"`
	Description  Text        `json:"description" maxLength:"10000"`
	OwnerUserRef Ref         `json:"owner_user_ref"`
	Visibility   Visibility  `json:"visibility"`
	Membership   Membership  `json:"membership" description:"Whether members are picked by hand, by a saved query, or both."`
	Sensitivity  Sensitivity `json:"sensitivity,omitzero"`
	TeamID       UUID        `json:"team_id,omitzero"`
	Purpose      Text        `json:"purpose,omitzero" minLength:"1" maxLength:"200"`
	ExpiresAt    Time        `json:"expires_at,omitzero"`
	CreatedAt    Time        `json:"created_at"`
	UpdatedAt    Time        `json:"updated_at"`
	Origin       *Origin     `json:"origin,omitzero"`
}

// A Relationship links a collection to another record.
type Relationship struct {
	Kind Relation `json:"kind"`
	ID   UUID     `json:"id"`
}

// A Post presents some assets, with its author's words.
type Post struct {
	ID            UUID       `json:"id"`
	Title         Text       `json:"title" maxLength:"500"`
	Description   Text       `json:"description" maxLength:"10000"`
	AuthorUserRef Ref        `json:"author_user_ref"`
	Visibility    Visibility `json:"visibility"`
	State         Code       `json:"state,omitzero"`
	Tags          []Tag      `json:"tags" maxItems:"100"`
	AssetIDs      []UUID     `json:"asset_ids" maxItems:"100"`
	CoverAssetID  UUID       `json:"cover_asset_id,omitzero"`
	TeamID        UUID       `json:"team_id,omitzero"`
	PostedAt      Time       `json:"posted_at"`
	Origin        *Origin    `json:"origin,omitzero"`
}

// An Event is one entry in the audit log.
type Event struct {
	ID             UUID            `json:"id"`
	Type           string          `json:"event_type" minLength:"1" maxLength:"128"`
	OccurredAt     Time            `json:"occurred_at"`
	ActorUserRef   Ref             `json:"actor_user_ref,omitzero" description:"Who did it."`            // who did it
	SubjectUserRef Ref             `json:"subject_user_ref,omitzero" description:"To whom it was done."` // to whom it was done
	IP             string          `json:"ip,omitzero" minLength:"1" maxLength:"45"`
	UserAgent      *Text           `json:"user_agent,omitzero" maxLength:"512"`
	Metadata       json.RawMessage `json:"metadata" type:"object"`
}

// Rules implements [schema.Ruler].
func (e *Event) Rules(f *schema.Faults) { checkMetadata(e.Metadata, f) }
