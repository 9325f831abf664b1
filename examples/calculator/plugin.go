package main

import (
	"context"

	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/action/items"
)

// plugin is all that a plugin's author writes. The other files are its host.
func plugin() action.Plugin {
	return action.Plugin{
		Namespace: "calculator",
		HasUI:     true,
		Approved:  []action.Permission{action.ItemsWrite},
		Actions: []action.Action{
			action.New(action.Spec{
				Route: "/calculator/calculate", Title: "Price a subscription.",
				Description: "Multiplies users, monthly price and months.",
				Gate:        action.Authenticated, ReadOnly: true, Page: "calculator",
			}, calculate),
			action.New(action.Spec{
				Route: "/calculator/edit-plan", Title: "Edit the plan.",
				Description: "Renames the standard plan, and can set its price.",
				Gate:        action.Authenticated,
			}, editPlan),
		},
	}
}

// The maximums keep the product below 2^53, which JSON holds exactly.
type subscription struct {
	Users        int64 `json:"users" title:"Users" minimum:"1" maximum:"100000"`
	MonthlyPrice int64 `json:"monthlyPrice" title:"Monthly price" description:"For one user, in minor units such as cents." minimum:"0" maximum:"100000000"`
	Months       int64 `json:"months" title:"Months" minimum:"1" maximum:"120"`
}

type price struct {
	Total int64 `json:"total" title:"Total" description:"In minor units." minimum:"0"`
}

func calculate(_ context.Context, _ *action.Call, in subscription) (price, error) {
	return price{Total: in.Users * in.MonthlyPrice * in.Months}, nil
}

type planEdit struct {
	Name         string  `json:"name" title:"Name" minLength:"1" maxLength:"80"`
	MonthlyPrice *uint32 `json:"monthlyPrice" title:"Monthly price" description:"In minor units; null keeps the present price."`
}

type planSaved struct {
	Saved bool `json:"saved"`
}

// editPlan checks no permission itself: the items service refuses the whole
// write if the caller has no grant for one of its fields.
func editPlan(ctx context.Context, call *action.Call, in planEdit) (planSaved, error) {
	fields := items.Fields{"name": in.Name}
	if in.MonthlyPrice != nil {
		fields["monthlyPrice"] = *in.MonthlyPrice
	}
	_, err := call.Items().Update(ctx, "plans", "standard", fields)
	return planSaved{Saved: true}, err
}
